package session_test

import (
	"fmt"
	"log"

	"github.com/tau/tau/ai"
	"github.com/tau/tau/session"
)

func ExampleSession_SetLeaf() {
	s, err := session.New(session.Options{CWD: "/project"}) // without a Dir it stays in memory
	if err != nil {
		log.Fatal(err)
	}
	question, _ := s.AppendMessage(ai.NewUserMessage("Which database?"))
	_, _ = s.AppendMessage(ai.NewUserMessage("Try Postgres."))

	if err := s.SetLeaf(question.ID()); err != nil {
		log.Fatal(err)
	}
	_, _ = s.AppendMessage(ai.NewUserMessage("Try SQLite."))

	for _, message := range s.Context().Messages {
		fmt.Println(message.(*ai.UserMessage).Content.Text())
	}
	fmt.Println(len(s.Entries()), "entries")
	// Output:
	// Which database?
	// Try SQLite.
	// 3 entries
}
