package main

import "testing"

func TestWebRefusesWhatItCannotUse(t *testing.T) {
	w := newWorld(t)
	wantAll(t, w.fail("web", "--port", "http"), "--port")
	wantAll(t, w.fail("web", "--host", ""), "--host")
	wantAll(t, w.fail("web", "--continue"), "on the page")
}
