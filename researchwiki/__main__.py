from researchwiki.cli.main import main

main(prog_name="researchwiki")
