"""This package starts, confines, talks to and limits bots that run in processes of their own."""
