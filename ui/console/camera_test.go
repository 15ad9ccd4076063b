package console_test

import "testing"

func TestChoosingTheCameraTaskShowsItsImageInColour(t *testing.T) {
	term := newTerminal(t, 120, 40).open("TERM=xterm-256color COLORTERM=truecolor simbench")
	term.focus("Task")
	term.press("Right")
	term.await(`Cameras +yes.*--enable_cameras`)
	term.fill("Environments", "2")
	term.fill("Duration", "1h")
	term.press("Enter")
	term.await(`Camera .*world 0 at.*▀▀▀▀`)
	term.awaitIn(func() string { return term.tmux("capture-pane", "-p", "-e") }, `\x1b\[48;2;\d+;\d+;\d+m▀`)
	term.press("Escape")
	term.await(`Stopped early.*rgb at 96x96`)
}
