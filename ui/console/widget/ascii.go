package widget

import (
	"math/bits"
	"strings"
	"unicode"
)

var asciiFor = func() map[rune]rune {
	table := map[rune]rune{}
	for plain, glyphs := range map[rune]string{
		'-': "─", '=': "━", '|': "│▏", '!': "┃", '+': "╭╮╰╯┏┓┗┛✓", '[': "├", ']': "┤", '#': "█▉▊▋▌■", ' ': "▍▎",
		'.': "·", '~': "…", '<': "←‹", '>': "→›▸", '^': "↑", 'v': "↓▾", '*': "●", 'o': "°", 'u': "µ", 'x': "✗",
	} {
		for _, glyph := range glyphs {
			table[glyph] = plain
		}
	}
	return table
}()

// ASCII replaces every other character of a finished screen by one of the same width.
func ASCII(screen string) string {
	var plain strings.Builder
	for _, r := range screen {
		switch {
		case r <= unicode.MaxASCII:
			plain.WriteRune(r)
		case asciiFor[r] != 0:
			plain.WriteRune(asciiFor[r])
		case r&^0xFF == brailleBlank:
			plain.WriteByte(asciiDots(uint8(r)))
		default:
			plain.WriteString(strings.Repeat("?", Width(string(r))))
		}
	}
	return plain.String()
}

func asciiDots(dots uint8) byte {
	const upperHalf, middleRows = 0x1B, 0x36
	switch {
	case bits.OnesCount8(dots) > 4:
		return '#'
	case dots&^middleRows == 0:
		return '-'
	case dots&upperHalf == 0:
		return '.'
	case dots&^upperHalf == 0:
		return '\''
	}
	return ':'
}
