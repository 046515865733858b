from adbook.problems.command import main

main()
