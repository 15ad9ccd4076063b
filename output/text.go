package output

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"
)

// Printable makes text safe for a terminal: control characters but the newline are spelled out.
func Printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// LogLine makes a line of another program's output safe, without spelling out its colours.
func LogLine(line string) string {
	return Printable(strings.ReplaceAll(ansi.Strip(line), "\t", "    "))
}

// withCommas formats a number with thousands separators.
func withCommas(x float64, decimals int) string {
	return humanize.FormatFloat("#,###."+strings.Repeat("#", decimals), x)
}

// Scaled formats a number with three digits and an SI prefix, such as 74.1M.
func Scaled(x float64) string {
	digits, prefix := scale(x)
	return digits + strings.Replace(prefix, "k", "K", 1)
}

// Seconds formats a time with three digits, such as 8.61 µs.
func Seconds(seconds float64) string {
	if seconds >= 1 {
		return fmt.Sprintf("%.2f s", seconds)
	}
	digits, prefix := scale(seconds)
	return digits + " " + prefix + "s"
}

func scale(x float64) (digits, prefix string) {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)
	value, prefix := humanize.ComputeSI(rounded)
	decimals := 2 - int(math.Log10(max(1, math.Abs(value))+1e-9))
	return strconv.FormatFloat(value, 'f', decimals, 64), prefix
}

// lines builds text a line at a time.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	l.WriteString(Printable(fmt.Sprintf(format, args...)) + "\n")
}

// row adds a labelled line in the columns of Isaac Lab's closing report.
func (l *lines) row(label, format string, args ...any) {
	l.add(" %-26s%s", label, fmt.Sprintf(format, args...))
}
