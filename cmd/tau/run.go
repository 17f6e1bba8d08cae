package main

func runCommands() []command { return nil }
