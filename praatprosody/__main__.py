from praatprosody.cli import main

main()
