package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simbench/simbench/engine"
	"github.com/simbench/simbench/engine/evidence"
	"github.com/simbench/simbench/presets"
)

// completer offers a shell the words of a workflow's command line. It points to the flags typed so far.
type completer struct {
	workflow presets.Workflow
	preset   *string
	given    *[]presets.Setting
}

// completeFlag fails only for a flag that does not exist or is completed already.
func completeFlag(command *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}

// offer keeps the words that begin as typed, since not every shell does.
func offer(typed string, words []string) ([]string, cobra.ShellCompDirective) {
	words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == "" || !strings.HasPrefix(word, typed) })
	directive := cobra.ShellCompDirectiveNoFileComp
	if slices.ContainsFunc(words, isUnfinished) {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return words, directive
}

func isUnfinished(word string) bool {
	return strings.HasSuffix(word, "=") || word == "env." || word == "agent."
}

func oneOf(words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offer(typed, words)
	}
}

// offerFiles takes an option's Browse.
func offerFiles(endings ...string) (extensions []string, directive cobra.ShellCompDirective) {
	if slices.Contains(endings, presets.Folder) {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	for _, ending := range endings {
		extensions = append(extensions, strings.TrimPrefix(ending, "."))
	}
	return extensions, cobra.ShellCompDirectiveFilterFileExt
}

func prefixed(prefix string, words []string) (joined []string) {
	for _, word := range words {
		if word != "" {
			joined = append(joined, prefix+word)
		}
	}
	return joined
}

// extendList returns a list's finished items followed by each word that is not among them.
func extendList(list string, words []string) []string {
	finished := list[:strings.LastIndex(list, ",")+1]
	return prefixed(finished, slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.Contains(strings.Split(finished, ","), word)
	}))
}

// completePreset offers the presets of a workflow, or with none, all.
func completePreset(workflow presets.Workflow) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.Contains(typed, "/") || strings.HasPrefix(typed, ".") {
			return offerFiles(".toml")
		}
		saved, builtIn := presets.Names()
		return offer(typed, slices.DeleteFunc(slices.Concat(saved, builtIn), func(name string) bool {
			spec, err := presets.Load(name)
			return err != nil || workflow != "" && spec.Workflow != workflow
		}))
	}
}

// ofTask lists something of the chosen task, or of every task while none is.
func (c completer) ofTask(list func(engine.TaskInfo) []string) (words []string) {
	var chosen string
	if *c.preset != "" {
		spec, _ := presets.Load(*c.preset) // a broken one chooses nothing
		chosen = spec.Task
	}
	for _, setting := range *c.given {
		if setting.Name == "task" {
			chosen = setting.Text
		}
	}
	if task, err := engine.FindTask(chosen); err == nil {
		words = list(task)
	} else if chosen == "" {
		for _, task := range engine.Tasks() {
			words = append(words, list(task)...)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (c completer) flag(option presets.Option) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		switch {
		case option.Name == "task" && !strings.ContainsAny(typed, "./"):
			var described []string
			for _, task := range engine.Tasks() {
				described = append(described, cobra.CompletionWithDesc(task.ID, task.Summary))
			}
			return offer(typed, described)
		case option.Name == "candidate":
			return c.override(typed)
		case option.Name == "device":
			return offer(typed, []string{"cuda:0", "cpu"}) // asking the driver can take seconds
		case option.Name == "metric":
			return offer(typed, evidence.Metrics(string(c.workflow)))
		case option.Name == "benchmark_formatter" && c.workflow.HasTask():
			return offer(typed, extendList(typed, presets.Formatters()))
		case len(option.Browse) > 0:
			return offerFiles(option.Browse...)
		case strings.HasPrefix(option.Type, "FILE"):
			return nil, cobra.ShellCompDirectiveDefault
		}
		return offer(typed, option.Choices)
	}
}

func (c completer) argument(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	for _, option := range presets.Options(c.workflow) {
		if option.Spelling == presets.Argument && len(args) == 0 && *c.preset == "" && !strings.Contains(typed, "=") {
			return offerFiles(option.Browse...)
		}
	}
	return c.override(typed)
}

// override offers the keys, and once one is typed, its values.
func (c completer) override(typed string) ([]string, cobra.ShellCompDirective) {
	if strings.Contains(typed, "/") {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var keys []string
	for _, option := range presets.Options(c.workflow) {
		if option.Spelling != presets.Override {
			continue
		}
		key := option.Type[:strings.IndexAny(option.Type, ".=")+1]
		value, isChosen := strings.CutPrefix(typed, key)
		switch {
		case !isChosen:
			keys = append(keys, key)
		case len(option.Browse) > 0:
			return nil, cobra.ShellCompDirectiveDefault
		case option.Name == "presets":
			names := c.ofTask(func(task engine.TaskInfo) []string { return task.Presets })
			return offer(typed, prefixed(key, extendList(value, names)))
		case option.Name == "env":
			settings := c.ofTask(func(task engine.TaskInfo) []string { return task.Settings })
			for i := range settings {
				settings[i] += "="
			}
			return offer(typed, prefixed(key, settings))
		default:
			return offer(typed, prefixed(key, option.Choices))
		}
	}
	return offer(typed, keys)
}
