"""`attrx attributes`."""

from attrx.console import printable


def attributes() -> None:
    """List the attributes with their values, corpora and models, and where each came from."""
    from attrx.registry import known_values, model_folders, plugins, shipped_folder

    values, folders = known_values(), model_folders()
    for name in sorted({*values, *folders}):
        plugin = plugins().get(name)
        lines = [
            f"{name}: {', '.join(values.get(name, ['(its model cannot be read)']))}",
            f"  from    {f'the package {plugin.package}' if plugin else 'your own data'}",
            *(f"  corpus  {c.name}: {c.credit} ({c.terms})" for c in (plugin.attribute.corpora if plugin else ())),
        ]
        folder, origin = folders.get(name, (None, ""))
        lines.append(
            f"  model   {folder} ({origin})" if folder else f"  model   none yet: attrx train --attribute {name}"
        )
        if origin == "yours" and (shipped := shipped_folder(name)):
            lines.append(f"  model   {shipped} (shipped, not in use)")
        print("\n".join(map(printable, lines)))
