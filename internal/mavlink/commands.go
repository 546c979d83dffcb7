// Package mavlink holds the items of a MAVLink mission, and what their commands mean.
package mavlink

// Values of MAV_CMD, from MAVLink's common message set and ArduPilot's.
const (
	Waypoint        = 16
	Loiter          = 17
	LoiterTurns     = 18
	LoiterTime      = 19
	Return          = 20
	Land            = 21
	TakeOff         = 22
	LoiterToHeight  = 31
	Arc             = 36
	Spline          = 82
	VTOLTakeOff     = 84
	VTOLLand        = 85
	Delay           = 93
	PlacePayload    = 94
	AwaitHeight     = 113
	Jump            = 177
	ChangeSpeed     = 178
	SetRelay        = 181
	SetServo        = 183
	ChangeHeight    = 186
	SetActuator     = 187
	ReturnPath      = 188
	LandStart       = 189
	TriggerDistance = 206
	Sprayer         = 216
	ObliqueSurvey   = 260
	JumpToTag       = 601
	StartImages     = 2000
	StopImages      = 2001
	TriggerControl  = 2003
	StartVideo      = 2500
	StopVideo       = 2501
	FenceReturn     = 5000
	VertexIn        = 5001
	VertexOut       = 5002
	CircleIn        = 5003
	CircleOut       = 5004
	Rally           = 5100
)

// Values of MAV_FRAME.
const (
	AboveSea     = 0
	NoPlace      = 2
	AboveHome    = 3
	AboveTerrain = 10
)

// Values of SPEED_TYPE.
const (
	Airspeed    = 0
	GroundSpeed = 1
)

// Values of MAV_TYPE.
const (
	FixedWing = 1
	Quadrotor = 2
	Rover     = 10
)

// GlobalFrames are those in which a position is a latitude and a longitude.
var GlobalFrames = []int{AboveSea, AboveHome, 5, 6, AboveTerrain, 11}

// SurfaceTypes are rovers, boats and submarines.
var SurfaceTypes = []int{Rover, 11, 12}

// StoppingTypes wait on the spot. They are those, and rotorcraft.
var StoppingTypes = append([]int{Quadrotor, 3, 4, 13, 14, 15, 29}, SurfaceTypes...)

// placeCommands take the vehicle to their position.
var placeCommands = []int{
	Waypoint, Loiter, LoiterTurns, LoiterTime, Land, TakeOff, LoiterToHeight, Spline, VTOLTakeOff, VTOLLand, PlacePayload,
}

// interestCommands set or clear the region of interest.
var interestCommands = []int{80, 195, 196, 197, 198, 201}

// passiveCommands are known, with those, to leave the course over the ground as it is. Any other may change it.
var passiveCommands = []int{
	Delay, 112, AwaitHeight, 114, 115, 4501, // and CONDITION_DELAY, _DISTANCE, _YAW, _GATE
	ChangeSpeed, ChangeHeight, 3000, // and DO_VTOL_TRANSITION
	SetRelay, 182, SetServo, 184, SetActuator, 211, Sprayer, 42600, // and their repeats, the gripper and the winch
	204, 205, 220, 1000, 1001, // mounts and gimbals
	200, 202, 203, 214, 530, 531, 532, 534, 2502, 2503, // cameras
	TriggerDistance, ObliqueSurvey, StartImages, StopImages, TriggerControl, StartVideo, StopVideo,
	207, 600, // DO_FENCE_ENABLE, JUMP_TAG
	ReturnPath, LandStart, FenceReturn, Rally, // which only mark a place
	VertexIn, VertexOut, CircleIn, CircleOut,
}

// settingCommands each set something that lasts until the next of its kind: mounts, gimbals, cameras and the fence.
var settingCommands = []int{204, 205, 220, 1000, 1001, 202, 214, 530, 531, 532, 534, 207}

// lastCourseCommand is MAV_CMD_NAV_LAST. Every command up to it steers, as do courseCommands.
const lastCourseCommand = 95

// courseCommands are DO_SET_MODE, DO_RALLY_LAND, DO_GO_AROUND, DO_REPOSITION, DO_SET_MISSION_CURRENT, NAV_SCRIPT_TIME
// and NAV_ATTITUDE_TIME.
var courseCommands = []int{176, 190, 191, 192, 224, 42702, 42703}
