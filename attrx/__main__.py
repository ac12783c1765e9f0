from attrx.cli.app import main

main()
