package bridges

// Grant is a standing right, named as in the settings.
type Grant string

const (
	AllowedFolders Grant = "allowed_folders"
	TrustedFolders Grant = "trusted_folders"
	InstalledTools Grant = "installed_tools"
	CustomShaders  Grant = "custom_shaders"
	CaptureDevices Grant = "capture_devices"
)

// Need is a right that a request lacked. It is Need in request.py.
type Need struct {
	// Grant would admit it for good, with Folder if that is a list of folders. Code that no grant admits has none.
	Grant  Grant  `json:"grant,omitempty"`
	Folder string `json:"folder,omitempty"`
	// What completes "… needs your permission".
	What string `json:"what"`
	// Key stands for exactly this: it changes with the code, the file or the document. As a permit, it admits the need.
	Key string `json:"key"`
	// Shown is the code at issue.
	Shown []Excerpt `json:"shown,omitempty"`
	// InParams means that the code is somewhere in the request's own parameters.
	InParams bool `json:"in_params,omitempty"`
	// Consequence, if the method knows it this early, completes "This would …".
	Consequence string `json:"consequence,omitempty"`
}

// Excerpt is a text for the artist to read, and where it is from.
type Excerpt struct {
	Name string `json:"name"`
	Text string `json:"text"`
}
