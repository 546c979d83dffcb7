package mapfile

// The values of MAV_CMD, from MAVLink's common message set, that bear on the course.
const (
	cmdWaypoint       = 16
	cmdLoiter         = 17
	cmdLoiterTurns    = 18
	cmdLoiterTime     = 19
	cmdReturn         = 20
	cmdLand           = 21
	cmdTakeOff        = 22
	cmdLoiterToHeight = 31
	cmdArc            = 36
	cmdSpline         = 82
	cmdVTOLTakeOff    = 84
	cmdVTOLLand       = 85
	cmdPlacePayload   = 94
	cmdJump           = 177
	cmdReturnPath     = 188
	cmdLandStart      = 189
	cmdJumpToTag      = 601
	cmdFenceReturn    = 5000
	cmdVertexIn       = 5001
	cmdVertexOut      = 5002
	cmdCircleIn       = 5003
	cmdCircleOut      = 5004
	cmdRally          = 5100
)

// placeCommands take the vehicle to their position.
var placeCommands = []int{
	cmdWaypoint, cmdLoiter, cmdLoiterTurns, cmdLoiterTime, cmdLand, cmdTakeOff, cmdLoiterToHeight,
	cmdSpline, cmdVTOLTakeOff, cmdVTOLLand, cmdPlacePayload,
}

// passiveCommands are known to leave the course over the ground as it is. Any other may change it.
var passiveCommands = []int{
	93, 112, 113, 114, 115, 4501, // NAV_DELAY; CONDITION_DELAY, _CHANGE_ALT, _DISTANCE, _YAW, _GATE
	178, 186, 3000, // DO_CHANGE_SPEED, DO_CHANGE_ALTITUDE, DO_VTOL_TRANSITION
	181, 182, 183, 184, 187, 211, // relays, servos, actuators and the gripper
	80, 195, 196, 197, 198, 201, // regions of interest
	204, 205, 220, 1000, 1001, // mounts and gimbals
	200, 202, 203, 206, 214, 260, 530, 531, 532, 2000, 2001, 2003, 2500, 2501, 2502, 2503, // cameras
	207, 600, // DO_FENCE_ENABLE, JUMP_TAG
	cmdReturnPath, cmdLandStart, cmdFenceReturn, cmdRally, // which only mark a place
	cmdVertexIn, cmdVertexOut, cmdCircleIn, cmdCircleOut,
}

// globalFrames are the values of MAV_FRAME in which a position is a latitude and a longitude.
var globalFrames = []int{0, 3, 5, 6, 10, 11}

// typeFixedWing is a value of MAV_TYPE.
const typeFixedWing = 1

// stoppingTypes are the values of MAV_TYPE that wait on the spot: rotorcraft, rovers, boats and submarines.
var stoppingTypes = []int{2, 3, 4, 10, 11, 12, 13, 14, 15, 29}
