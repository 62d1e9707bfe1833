package libsystem

import (
	"io/fs"
	"time"
)

func (*realHost) CPUTime() (time.Duration, bool) { return 0, false }

func inodeOf(fs.FileInfo) inode { return inode{number: 1, links: 1} }
