package output

// Formatter turns a result into the contents of a file.
type Formatter func(*Benchmark) ([]byte, error)

// customFormatters holds those that a program has added, by name.
var customFormatters = map[string]Formatter{}

// AddFormatter lets Save take a further name, which is also its files' extension.
// [github.com/simbench/simbench/engine.AddFormatter] lets a run ask for it too.
func AddFormatter(name string, format Formatter) { customFormatters[name] = format }
