from memkit.cli.main import main

main()
