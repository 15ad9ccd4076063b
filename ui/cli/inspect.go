package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/simbench/simbench/engine"
)

func newInspectCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "inspect MODEL.xml",
		Short: "List a model's sizes, its features and anything unsupported",
		Args:  needs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if format != "text" && format != "human" && format != "json" {
				return fmt.Errorf("--format is text or json, not %q", format)
			}
			inspection, err := engine.Inspect(args[0])
			if err != nil {
				return err
			}
			if format == "json" {
				err = unlessUnread(inspection.WriteJSON(command.OutOrStdout()))
			} else {
				err = show(command, inspection.Text())
			}
			return failed(cmp.Or(err, inspection.Err()))
		},
	}
	command.Flags().StringVar(&format, "format", "text", "text (or human), or json for the compiled arrays under mjModel's names")
	completeFlag(command, "format", oneOf("text", "json"))
	command.ValidArgsFunction = cobra.FixedCompletions(offerFiles(".xml", ".mjcf"))
	return command
}
