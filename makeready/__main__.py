from makeready.cli.app import main

main()
