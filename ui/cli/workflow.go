package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/presets"
)

// optionFlag lets pflag set an option. It keeps the texts, which go on top of a preset.
type optionFlag struct {
	presets.Option
	given *[]presets.Setting
}

func (f optionFlag) Set(text string) error {
	*f.given = append(*f.given, presets.Setting{Name: f.Name, Text: text})
	return f.Option.Set(&presets.Spec{}, text)
}

func (f optionFlag) String() string { return f.Default }

func (f optionFlag) Type() string {
	if f.Spelling == presets.Switch {
		return "bool"
	}
	return f.Option.Type
}

// newWorkflowCommand builds a command from the table of options.
func newWorkflowCommand(workflow presets.Workflow) *cobra.Command {
	var given []presets.Setting
	command := &cobra.Command{Use: string(workflow), Short: workflow.Summary()}
	preset := addPresetFlag(command, workflow)
	complete := completer{workflow, preset, &given}
	command.ValidArgsFunction = complete.argument
	var overrides strings.Builder
	aliases := map[string]string{}
	for _, option := range presets.Options(workflow) {
		switch option.Spelling {
		case presets.Argument:
			command.Use += " " + strings.ToUpper(option.Name)
		case presets.Override:
			fmt.Fprintf(&overrides, "\n  %-16s %s", option.Type, option.Help)
		case presets.Flag, presets.Switch:
			flag := command.Flags().VarPF(optionFlag{option, &given}, option.Name, option.Letter, option.Help)
			flag.Hidden = option.Refusal != ""
			completeFlag(command, option.Name, complete.flag(option))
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
	if workflow.HasTask() {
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
		spec, err := presets.Start(workflow, *preset, given, args)
		if err != nil {
			return err
		}
		return failed(run(command, spec))
	}
	return command
}

func taskList() string {
	var list strings.Builder
	for _, task := range engine.Tasks() {
		fmt.Fprintf(&list, "\n  %-24s %s", task.ID, task.Summary)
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
	err = show(command, text)
	if result.Benchmark == nil {
		for _, file := range result.Files {
			say(command.ErrOrStderr(), "wrote "+file)
		}
	}
	return err
}

func addPresetFlag(command *cobra.Command, workflow presets.Workflow) *string {
	name := command.Flags().String("preset", "", "run a saved set-up, by its `NAME` or its file; other flags go on top of it")
	completeFlag(command, "preset", completePreset(workflow))
	return name
}

// withPresetsWorkflow lets a command line that begins with --preset leave out the workflow.
func withPresetsWorkflow(args []string) ([]string, error) {
	if len(args) == 0 {
		return args, nil
	}
	if last := len(args) - 1; last > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd) {
		if finished, err := withPresetsWorkflow(args[1:last]); err == nil {
			return slices.Concat(args[:1], finished, args[last:]), nil
		}
	}
	name, found := strings.CutPrefix(args[0], "--preset=")
	if args[0] == "--preset" && len(args) > 1 {
		name, found = args[1], true
	}
	if !found {
		return args, nil
	}
	spec, err := presets.Load(name)
	return append(spec.Workflow.Command(), args...), err
}
