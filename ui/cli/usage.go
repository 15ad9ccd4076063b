package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles/spelling"
)

// explainCommand refuses a first word that is no command.
func explainCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, command := range root.Commands() {
		names = append(names, command.Name())
	}
	hint := cmp.Or(spelling.Suggest(args[0], append(names, "--version")), "; see simbench --help")
	if workflow := presets.Workflow(args[0]); slices.Contains(presets.Workflows(), workflow) {
		hint = "; did you mean " + strings.Join(workflow.Command(), " ") + "?"
	}
	return fmt.Errorf("unknown command %q%s", args[0], hint)
}

// needs checks that a command is given what its usage line names.
func needs(count int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != count {
			return fmt.Errorf("usage: %s", command.UseLine())
		}
		return nil
	}
}

func explainFlag(command *cobra.Command, err error) error {
	if words := command.Flags().Args(); !command.HasParent() && len(words) > 0 {
		return explainCommand(command, words)
	}
	if unknown, is := errors.AsType[*pflag.NotExistError](err); is {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		typed := "--" + cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName())
		return fmt.Errorf("%w%s", err, cmp.Or(spelling.Suggest(typed, names), "; see "+command.CommandPath()+" --help"))
	}
	return err
}
