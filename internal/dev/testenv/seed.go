package testenv

import "flag"

// Seed makes property tests draw the same cases in every run, unless -rapid.seed asks for others.
func Seed() {
	if seed := flag.Lookup("rapid.seed"); seed != nil && seed.Value.String() == "0" {
		_ = seed.Value.Set("1") // a valid number
	}
}
