from tweetvote.cli import main

main()
