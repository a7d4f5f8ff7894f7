from c7score.cli import main

main()
