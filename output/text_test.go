package output

import "testing"

func TestNumbersKeepThreeDigits(t *testing.T) {
	for got, want := range map[string]string{
		Scaled(74.06e6): "74.1M", Scaled(999.7e3): "1.00M", Scaled(100e3): "100K", Scaled(12): "12.0", Scaled(0): "0.00",
		Seconds(8.612e-6): "8.61 µs", Seconds(0.25): "250 ms", Seconds(3): "3.00 s", withCommas(1234567.891, 2): "1,234,567.89",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestUsersTextCannotSteerATerminal(t *testing.T) {
	if got, want := Printable("é\x1b[2J\r\u009b\u202e\n"), `é\x1b[2J\r\u009b\u202e`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
