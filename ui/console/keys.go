package console

import "github.com/charmbracelet/bubbles/key"

func binding(shown, does string, keys ...string) key.Binding {
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(shown, does))
}

var (
	keyInterrupt = binding("ctrl+c", "quit", "ctrl+c")
	keySuspend   = binding("ctrl+z", "suspend", "ctrl+z")
	keyQuit      = binding("q", "quit", "q")

	keyRun      = binding("enter", "run", "enter")
	keyNext     = binding("↑↓", "move", "down", "tab", "j")
	keyPrevious = binding("", "", "up", "shift+tab", "k")
	keyRight    = binding("←→", "choose", "right", "l", " ")
	keyLeft     = binding("", "", "left", "h")
	keyClear    = binding("ctrl+u", "clear", "ctrl+u")

	keyCancel = binding("esc", "stop and save", "esc")
	keyBack   = binding("esc", "back to the form", "esc")
	keyAgain  = binding("r", "run again", "r")
	keyPlay   = binding("p", "play the policy", "p")
	keyScroll = binding("↑↓", "scroll", "up", "down")
)
