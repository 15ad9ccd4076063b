package console

// RunEngine lets the terminal tests wrap the engine.
var RunEngine = &runEngine
