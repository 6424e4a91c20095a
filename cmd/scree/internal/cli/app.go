package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/scree3d/scree/internal/base/atomicfile"
	"github.com/scree3d/scree/internal/base/inputs"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// interruptGrace is how long a command has to notice Ctrl-C before the process ends without it.
const interruptGrace = time.Second

// An app is one run of the program: its streams, and the flags that every command has.
type app struct {
	stdout, stderr io.Writer
	json           bool
	threads        int // at least 1

	stderrLock sync.Mutex
	started    bool // the command line was understood
}

var commands []func(*app) *cobra.Command

// register adds a command to the program. Call it from init.
func register(build func(*app) *cobra.Command) { commands = append(commands, build) }

// Main runs the program with the process's arguments, and exits.
func Main() {
	// It is never stopped, since that would look like Ctrl-C to the watch below while the process ends.
	ctx, _ := signal.NotifyContext(context.Background(), endingSignals()...)
	go func() {
		<-ctx.Done()
		time.Sleep(interruptGrace)
		atomicfile.Abandon()
		fmt.Fprintln(os.Stderr, "\nscree: interrupted")
		os.Exit(exitInterrupted)
	}()
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// endingSignals are those on which the program tidies up and ends. Under nohup a hang-up stays ignored.
func endingSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// run carries out one command line and returns its exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	defer inputs.Guard()()
	a := &app{stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // Cobra takes nil to mean os.Args.
	cmd, err := root.ExecuteContextC(ctx)
	_, isUsage := errors.AsType[usageError](err)
	_, overwrites := errors.AsType[*inputs.OverwriteError](err)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "scree: interrupted")
		return exitInterrupted
	case isUsage || overwrites || !a.started:
		fmt.Fprintf(stderr, "scree: %s\nRun '%s --help' for usage.\n", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return exitUsage
	default:
		fmt.Fprintf(stderr, "scree: %v\n", err)
		return exitFailed
	}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "scree",
		Short: "Solid geometry, collision, destruction and physics",
		Long: `Scree inspects, repairs, cuts and simulates solid models.

Units are metres, kilograms, seconds and radians, with Y up. The exit code is 0
when done, 1 for bad input or a failed job, and 2 for wrong usage.`,
		Example:       "  scree inspect part.stl --scale 0.001\n  scree drop rock.obj --count 200 -o drop.glb",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          refuseUnknownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		SuggestionsMinimumDistance: 2,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("scree {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON object")
	a.threads = runtime.GOMAXPROCS(0)
	flags.Var(countValue{&a.threads, 1}, "threads", "use `N` threads, which never changes a result (default: all cores)")
	flags.Lookup("threads").DefValue = "0" // Keeps this machine's count out of the help.
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	addCompletion(root)
	for _, cmd := range root.Commands() {
		a.prepare(cmd)
	}
	return root
}

// addCompletion adds cobra's command for shell completion, with the examples that it lacks.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd("completion")
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  scree completion bash > ~/.local/share/bash-completion/completions/scree"
	for _, shell := range completion.Commands() {
		shell.Example = fmt.Sprintf("  scree completion %[1]s > scree.%[1]s", shell.Name())
	}
}

// prepare marks the point where wrong usage ends and a job begins, in cmd and the commands below it.
func (a *app) prepare(cmd *cobra.Command) {
	var examples []string
	for _, sub := range cmd.Commands() {
		a.prepare(sub)
		examples = append(examples, sub.Example)
	}
	if cmd.Example == "" {
		cmd.Example = strings.Join(examples, "\n") // A group shows those of its commands.
	}
	job := cmd.RunE
	if job == nil {
		// Left alone, cobra answers an unknown subcommand with the help and exit code 0.
		cmd.Args = cobra.ArbitraryArgs
		cmd.RunE = refuseGroup
		return
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.started = true
		for _, name := range []string{"output", "save", "resume"} {
			if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
				return usagef("--%s needs the name of a file, and was given an empty one", name)
			}
		}
		if a.threads < runtime.GOMAXPROCS(0) {
			// Work that takes no thread count of its own follows this.
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(a.threads))
		}
		return job(cmd, args)
	}
}

func refuseUnknownCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := root.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q: did you mean %q?", args[0], near[0])
	}
	return usagef("unknown command %q", args[0])
}

func refuseGroup(cmd *cobra.Command, args []string) error {
	var names []string
	for _, sub := range cmd.Commands() {
		names = append(names, sub.Name())
	}
	if len(args) == 0 {
		return usagef("%s needs one of: %s", cmd.Name(), strings.Join(names, ", "))
	}
	return usagef("%s has no command %q: use one of %s", cmd.Name(), args[0], strings.Join(names, ", "))
}

// version is the module's version as the Go tool recorded it.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// A usageError is a mistake in the command line, and exits with 2.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// warnf writes one warning to standard error. It is safe to call from several goroutines.
func (a *app) warnf(format string, args ...any) {
	a.stderrLock.Lock()
	defer a.stderrLock.Unlock()
	fmt.Fprintf(a.stderr, "scree: warning: %s\n", fmt.Sprintf(format, args...))
}
