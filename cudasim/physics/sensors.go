package physics

import "github.com/simbench/simbench/cudasim/device"

type sensorPlan struct{}

func (p *Plan) addSensors() error { return nil }

func (p *Plan) writeSensors(*device.Header) {}
