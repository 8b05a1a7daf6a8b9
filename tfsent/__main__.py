from tfsent.cli import main

main()
