package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/simbench/simbench/output"
	"github.com/simbench/simbench/presets"
	"github.com/simbench/simbench/profiles/disk"
)

// runFresh runs a single spec in a fresh process, with its files going to an empty folder, and
// reads its result back.
func runFresh(ctx context.Context, binary string, spec presets.Spec, level presets.Level, folder string, events *mailbox) (*output.Record, error) {
	spec.OutputPath = folder
	selection, err := spec.Select()
	if err == nil && presets.IsPeer(selection.Backend) {
		var peer peerJob
		if peer, err = planPeer(spec, selection.Backend); err == nil {
			err = peer.runInto(ctx, folder, events)
		}
	} else if err == nil {
		err = runChild(ctx, binary, spec, link{Level: level}, events.post)
	}
	if err != nil {
		return nil, err
	}
	record, err := loadOne(folder)
	if err != nil {
		return nil, err
	}
	return record, faultOf(record)
}

func loadOne(folder string) (*output.Record, error) {
	records, _, err := output.Load(folder)
	if err != nil {
		return nil, fmt.Errorf("reading the run's result: %w", err)
	}
	return records[0], nil
}

func faultOf(record *output.Record) error {
	if record.Fault == "" {
		return nil
	}
	return fmt.Errorf("the run is invalid: %s", record.Fault)
}

// inScratchFolder gives work a folder that holds nothing else, and then moves what it wrote,
// even after a failure, into dir. With no dir the files are discarded.
func inScratchFolder(dir string, work func(folder string) error) (files []string, err error) {
	err = disk.InScratch(dir, func(scratch string) error {
		err := work(scratch)
		if dir == "" {
			return err
		}
		entries, listErr := os.ReadDir(scratch)
		for _, entry := range entries {
			file := filepath.Join(dir, entry.Name())
			failure := os.Rename(filepath.Join(scratch, entry.Name()), file)
			if err = errors.Join(err, failure); failure == nil {
				files = append(files, file)
			}
		}
		return errors.Join(err, listErr)
	})
	return files, err
}

// outputFolder lists the spec's output folder, which testspeed need not have.
func outputFolder(spec presets.Spec) []string {
	if spec.OutputPath == "" {
		return nil
	}
	return []string{spec.OutputPath}
}

// checkOutputFile keeps a slip such as --record model.xml from replacing another kind of file.
func checkOutputFile(flag, path, extension string) error {
	if info, err := os.Stat(path); path != "" && (filepath.Ext(path) != extension || err == nil && !info.Mode().IsRegular()) {
		return fmt.Errorf("--%s %s: must be a file whose name ends in %s", flag, path, extension)
	}
	return nil
}

// runAfterFault carries out a run in a fresh process, since this one has lost its GPU.
func runAfterFault(ctx context.Context, spec presets.Spec, events *mailbox) (result *Result, err error) {
	events.post(Notice("this run is in a fresh process, because of an earlier GPU fault"))
	err = runChild(ctx, ownBinary, spec, link{WantsResult: true}, func(event Event) {
		if done, is := event.(concluded); is {
			result = done.Result
		} else {
			events.post(event)
		}
	})
	return result, err
}
