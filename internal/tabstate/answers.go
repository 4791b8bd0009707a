package tabstate

import "time"

// Answer is how a dialog was answered.
type Answer struct {
	Dialog
	Accepted bool
	Text     string
}

// DialogEnded is DialogClosed from a browser that tells the answer.
type DialogEnded struct {
	Accepted bool
	Text     string
}

func (e DialogEnded) apply(t *Tab, now time.Time) {
	if open := t.Modals.Dialog; open != nil && !t.Acting() {
		t.Modals.UsersAnswer = Answer{*open, e.Accepted, e.Text}
	}
	DialogClosed{}.apply(t, now)
}
