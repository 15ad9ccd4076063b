package main

import (
	"fmt"

	"github.com/simbench/simbench/output"
)

const (
	humanoid = "mjwarp_humanoid/humanoid.xml"
	ant      = "isaac_ant/nv_ant.xml"
	g1Flat   = "mjwarp_g1/scene_flat.xml"
	g1Rough  = "mjwarp_g1/scene_hfield.xml"
	three    = "mjwarp_humanoid/three_humanoids.xml"
	panda    = "mjwarp_panda/scene.xml"
	cartpole = "cudasim/tasks/builtin/cartpole_camera.xml"
	heap     = "cudasim/testdata/large/heap.xml"
)

type row struct {
	name          string
	measure       func() (float64, error)
	format        func(float64) string
	floor, target float64 // a target below the floor means that less is better; a floor of 0 is none
	peer          peer
}

// peer is another program's stated figure for the same work. The zero value is none.
type peer struct {
	figure float64
	name   string
}

func warp(figure float64) peer { return peer{figure, "MuJoCo Warp"} }

func isaacLab(figure float64, card string) peer { return peer{figure, "Isaac Lab, " + card} }

func rows() []row {
	megabytes := func(x float64) string { return fmt.Sprintf("%.1f MB", x/1e6) }
	ratio := func(x float64) string { return fmt.Sprintf("%.2fx", x) }
	percent := func(x float64) string { return fmt.Sprintf("%.1f%%", x) }
	const startup = output.StartupTotal
	const rate = "steps_per_second"
	const camera = "Isaac-Cartpole-Camera-Direct"
	cameraFlags := []string{"--enable_cameras", "--num_envs=1024"}
	rgbAlone := []string{"--function=render", "--nworld=1024", "--render_width=96", "--render_height=96", "--render_depth=false"}
	dance := "--replay=" + modelPath("mjwarp_g1/shuffle_dance.npz")
	return append([]row{
		{"testspeed humanoid, 8,192 worlds", testspeed(rate, humanoid), output.Scaled, 8e6, 16e6, warp(3.90e6)},
		{"testspeed humanoid, 1,024 worlds", testspeed(rate, humanoid, "--nworld=1024"), output.Scaled, 0, 5e6, warp(1.19e6)},
		{"testspeed humanoid, 65,536 worlds", testspeed(rate, humanoid, "--nworld=65536"), output.Scaled, 0, 20e6, warp(5.56e6)},
		{"testspeed humanoid, --noise_std 1", testspeed(rate, humanoid, "--noise_std=1"), output.Scaled, 5.5e6, 11e6, warp(2.71e6)},
		{"testspeed ant, 8,192 worlds", testspeed(rate, ant, "--noise_std=0"), output.Scaled, 21e6, 42e6, warp(10.4e6)},
		{"testspeed G1 flat, replay", testspeed(rate, g1Flat, dance), output.Scaled, 3.8e6, 7.5e6, warp(1.89e6)},
		{"testspeed G1 height field, replay", testspeed(rate, g1Rough, dance), output.Scaled, 2.2e6, 4.4e6, warp(1.08e6)},
		{"testspeed three humanoids", testspeed(rate, three), output.Scaled, 1.7e6, 3.4e6, warp(0.857e6)},
		{"testspeed Panda, 32,768 worlds", testspeed(rate, panda, "--nworld=32768", "--noise_std=0"), output.Scaled, 47e6, 100e6, warp(19.5e6)},
		{"testspeed heap of 100 bodies, 1,024 worlds", testspeed(rate, heap, "--nworld=1024", "--nstep=200"), output.Scaled, 0, 0, peer{}},
		{"testspeed humanoid, render at 64x64", testspeed(rate, humanoid, "--function=render", "--nstep=200"), output.Scaled, 0, 0, peer{}},
		{"testspeed Cartpole, render RGB at 96x96", testspeed(rate, cartpole, rgbAlone...), output.Scaled, 0, 0, warp(2.43e6)},
		{"runtime Cartpole, 4,096 envs", runtime("Isaac-Cartpole-Direct"), output.Scaled, 250e6, 400e6, peer{7.1e6, "MuJoCo Warp, physics alone"}},
		{"runtime Ant, 4,096 envs", runtime("Isaac-Ant-Direct"), output.Scaled, 0, 0, peer{}},
		{"runtime Humanoid, 4,096 envs", runtime("Isaac-Humanoid-Direct"), output.Scaled, 1.4e6, 2.8e6, peer{0.7e6, "MuJoCo Warp, estimated"}},
		{"runtime G1 flat, 4,096 envs", runtime("Isaac-Velocity-Flat-G1"), output.Scaled, 700e3, 1.4e6, peer{358e3, "MuJoCo Warp, physics alone"}},
		{"runtime G1 rough, 4,096 envs", runtime("Isaac-Velocity-Rough-G1"), output.Scaled, 400e3, 900e3, isaacLab(94e3, "RTX 4090")},
		{"runtime Cartpole camera, RGB 96x96, 1,024 envs", runtime(camera, cameraFlags...), output.Scaled, 3e6, 6e6, peer{2.43e6, "MuJoCo Warp, rendering alone"}},
		{"training Cartpole, total", training("Isaac-Cartpole-Direct", 150), output.Scaled, 15e6, 40e6, isaacLab(510e3, "RTX 4090")},
		{"training Humanoid, total", training("Isaac-Humanoid-Direct", 50), output.Scaled, 1e6, 2e6, isaacLab(331e3, "RTX 4090")},
		{"training G1 rough, total", training("Isaac-Velocity-Rough-G1", 50), output.Scaled, 300e3, 700e3, isaacLab(82e3, "RTX 4090")},
		{"training Cartpole camera, total, 1,024 envs", training(camera, 10, cameraFlags...), output.Scaled, 100e3, 300e3, isaacLab(32e3, "RTX 4090")},
		{"start to first step, Humanoid, cached", benchmark(startup, "startup", "--task=Isaac-Humanoid-Direct"), output.Seconds, 1, 0.5, warp(5)},
		{"  with an empty cache", benchmark(startup, "startup", "--task=Isaac-Humanoid-Direct", "--cache=cold"), output.Seconds, 15, 7, warp(37)},
		{"humanoid's device memory", testspeed("data_memory", humanoid, "--nstep=1"), megabytes, 100e6, 30e6, warp(275e6)},
		{"rate lost to the console, Cartpole", lostToConsole("Isaac-Cartpole-Direct"), percent, 3, 1, peer{}},
		{"rate lost to the console, Humanoid", lostToConsole("Isaac-Humanoid-Direct"), percent, 3, 1, peer{}},
		{"rate lost to the console, Cartpole camera", lostToConsole(camera, cameraFlags...), percent, 3, 1, peer{}},
		{"idle console, share of a core", idleLoad, percent, 0, 0, peer{}},
		{"console's growth over 50 runs", growthOverRuns, megabytes, 0, 0, peer{}},
		{"CPU humanoid over MuJoCo, 1 thread", overMuJoCo(humanoid, "0.01"), ratio, 1, 2, peer{}},
		{"CPU ant over MuJoCo, 1 thread", overMuJoCo(ant, "0"), ratio, 1, 2, peer{}},
	}, microbenchmarkRows()...)
}
