from dicelab.cli import main

main()
