package override

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/simbench/simbench/cudasim/mjcf"
)

func compile(t *testing.T, option string) mjcf.Option {
	t.Helper()
	model, err := mjcf.CompileFS(fstest.MapFS{"m.xml": {Data: []byte(
		`<mujoco>` + option + `<worldbody><body><joint/><geom size="1"/></body></worldbody></mujoco>`)}}, "m.xml")
	if err != nil {
		t.Fatal(err)
	}
	return model.Option
}

func applied(t *testing.T, o mjcf.Option, overrides ...string) mjcf.Option {
	t.Helper()
	for _, override := range overrides {
		if err := Apply(&o, override); err != nil {
			t.Fatal(override, ": ", err)
		}
	}
	return o
}

func TestEveryOptionIsOverriddenAsIfItWereWritten(t *testing.T) {
	want := compile(t, `<option timestep="0.01" impratio="2" gravity="1 2 3" wind="4 5 6" magnetic="7 8 9" density="3" viscosity="4"
		iterations="5" tolerance="6e-6" ls_iterations="7" ls_tolerance="0.08" ccd_iterations="9" ccd_tolerance="1e-4" actuatorgroupdisable="0 2"
		solver="CG" cone="elliptic" integrator="RK4"><flag contact="disable" spring="disable"/></option>`)
	plain := compile(t, `<option><flag eulerdamp="disable"/></option>`)
	got := applied(t, plain, "opt.timestep=.01", "opt.impratio=2", "opt.gravity=[1 2 3]", "opt.wind=4,5,6", "opt.magnetic=7 8 9", "opt.density=3",
		"opt.viscosity=4", "opt.iterations=99", "opt.iterations = 5", "opt.tolerance=6E-6", "opt.ls_iterations=7", "opt.ls_tolerance=0.08", "opt.ccd_iterations=9",
		"opt.ccd_tolerance=1e-4", "opt.disableactuator=5", "opt.solver=CG", "opt.cone=elliptic", "opt.integrator=RK4", "opt.disableflags=CONTACT | spring")
	if got != want || applied(t, want, "opt.disableflags=48") != want {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
	if again := applied(t, plain, append(Changes(plain, want), "opt.solver=cg")...); again != want {
		t.Errorf("the changes %q give %+v", Changes(plain, want), again)
	}
	if keys, all := len(Changes(plain, want))+1, reflect.TypeFor[mjcf.Option]().NumField(); keys != all {
		t.Errorf("%d of the %d options can be overridden", keys, all)
	}
}

func TestChangesIgnoreSpellingAndWhatWasAlreadySo(t *testing.T) {
	plain := compile(t, "")
	got := Changes(plain, applied(t, plain, "opt.tolerance=0.000001", "opt.iterations=100", "opt.disableflags=spring|contact"))
	if want := []string{"opt.disableflags=contact|spring", "opt.tolerance=1e-06"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for override, want := range map[string]string{
		"opt.iteration=4": "did you mean opt.iterations?", "solver=cg": "did you mean opt.solver?", "opt.graph_conditional=1": "it has opt.ccd_iterations, ",
		"opt.solver": "KEY=VALUE", "opt.solver=": "cg or newton or pgs", "opt.integrator=implicit": "euler or implicitfast or rk4",
		"opt.timestep=0": "positive", "opt.density=nan": "0 or more", "opt.iterations=1.5": "whole number", "opt.gravity=0,0": "three numbers",
		"opt.wind=0,0,inf": "three numbers", "opt.disableflags=contacts": "did you mean contact?", "opt.disableflags=16400": "the bits 16384",
	} {
		if err := Apply(&mjcf.Option{}, override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", override, err, want)
		}
	}
}
