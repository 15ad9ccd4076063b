package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
)

// optionFlag lets pflag set an option of a spec.
type optionFlag struct {
	presets.Option
	spec *presets.Spec
}

func (f optionFlag) Set(text string) error { return f.Option.Set(f.spec, text) }
func (f optionFlag) String() string        { return f.Default }

func (f optionFlag) Type() string {
	if f.Spelling == presets.Switch {
		return "bool"
	}
	return f.Option.Type
}

// newWorkflowCommand builds a command from the table of options.
func newWorkflowCommand(workflow presets.Workflow) *cobra.Command {
	spec := presets.New(workflow)
	command := &cobra.Command{Use: string(workflow), Short: workflow.Summary()}
	var positional []presets.Option
	var overrides strings.Builder
	aliases := map[string]string{}
	for _, option := range presets.Options(workflow) {
		switch option.Spelling {
		case presets.Argument:
			positional = append(positional, option)
			command.Use += " " + strings.ToUpper(option.Name)
		case presets.Override:
			fmt.Fprintf(&overrides, "\n  %-16s %s", option.Type, option.Help)
		case presets.Flag, presets.Switch:
			flag := command.Flags().VarPF(optionFlag{option, &spec}, option.Name, "", option.Help)
			flag.Hidden = option.Refusal != ""
			if option.Spelling == presets.Switch {
				flag.NoOptDefVal = "true"
			}
		}
		for _, alias := range option.Aliases {
			aliases[alias] = option.Name
		}
	}
	command.Use += " [OVERRIDE...]"
	command.Long = workflow.Summary() + ".\n\nOverrides:" + overrides.String()
	if workflow != presets.Testspeed {
		command.Long += "\n\nTasks:" + taskList()
	}
	command.Flags().SortFlags = false
	command.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if canonical, isAlias := aliases[name]; isAlias {
			name = canonical
		}
		return pflag.NormalizedName(name)
	})
	command.RunE = func(command *cobra.Command, args []string) error {
		for i, argument := range args {
			set := (*presets.Spec).Override
			if i < len(positional) {
				set = positional[i].Set
			}
			if err := set(&spec, argument); err != nil {
				return err
			}
		}
		return failed(run(command, spec))
	}
	return command
}

func taskList() string {
	var list strings.Builder
	for _, task := range engine.Tasks() {
		fmt.Fprintf(&list, "\n  %-23s %s", task.ID, task.Summary)
	}
	return list.String()
}

func run(command *cobra.Command, spec presets.Spec) error {
	progress := newProgressLine(command.ErrOrStderr())
	result, err := engine.Run(command.Context(), spec, progress.show)
	progress.clear()
	if result == nil {
		return err
	}
	return errors.Join(err, report(command, spec, result))
}

func report(command *cobra.Command, spec presets.Spec, result *engine.Result) error {
	text, err := result.Text(spec)
	if err != nil {
		return err
	}
	_, err = io.WriteString(command.OutOrStdout(), text)
	if result.Benchmark == nil {
		for _, file := range result.Files {
			say(command.ErrOrStderr(), "wrote "+file)
		}
	}
	return err
}
