// Command simbench benchmarks GPU robot simulation.
package main

import (
	"os"

	"github.com/simbench/simbench/ui/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
