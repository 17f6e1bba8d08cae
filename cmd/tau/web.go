package main

func webCommands() []command { return nil }
