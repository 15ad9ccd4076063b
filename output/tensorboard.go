package output

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// EventLog is a TensorBoard event file. Each record has a checksum, so a reader stops cleanly at
// one that was cut short.
type EventLog struct{ file *os.File }

// Field numbers of TensorFlow's Event, Summary and Summary.Value messages.
const (
	eventWallTime, eventStep, eventVersion, eventSummary = 1, 2, 3, 5
	summaryValue                                         = 1
	valueTag, valueNumber                                = 1, 2
)

// NewEventLog starts a file in the folder.
func NewEventLog(dir string) (*EventLog, error) {
	file, err := os.Create(filepath.Join(dir, fmt.Sprintf("events.out.tfevents.%d.simbench", time.Now().Unix())))
	if err != nil {
		return nil, err
	}
	log := &EventLog{file}
	if err := log.write(withBytes(nil, eventVersion, []byte("brain.Event:2"))); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return log, nil
}

func withBytes(message []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}

// Add logs scalars at a step.
func (l *EventLog) Add(step int, scalars map[string]float64) error {
	var summary []byte
	for _, tag := range slices.Sorted(maps.Keys(scalars)) {
		value := protowire.AppendTag(withBytes(nil, valueTag, []byte(tag)), valueNumber, protowire.Fixed32Type)
		summary = withBytes(summary, summaryValue, protowire.AppendFixed32(value, math.Float32bits(float32(scalars[tag]))))
	}
	event := protowire.AppendVarint(protowire.AppendTag(nil, eventStep, protowire.VarintType), uint64(step))
	return l.write(withBytes(event, eventSummary, summary))
}

// write stamps an event and frames it as a TFRecord.
func (l *EventLog) write(event []byte) error {
	now := float64(time.Now().UnixMicro()) / 1e6
	event = protowire.AppendFixed64(protowire.AppendTag(event, eventWallTime, protowire.Fixed64Type), math.Float64bits(now))
	var record []byte
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(event))), event} {
		const mask = 0xa282ead8
		checksum := bits.RotateLeft32(crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli)), -15) + mask
		record = binary.LittleEndian.AppendUint32(append(record, part...), checksum)
	}
	_, err := l.file.Write(record)
	return err
}

// Close closes the file.
func (l *EventLog) Close() error { return l.file.Close() }
