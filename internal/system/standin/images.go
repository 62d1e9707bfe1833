package standin

import "github.com/premain-go/premain/internal/objc"

// imagesRead lets a table that is built from the user's images keep up with dlopen.
type imagesRead map[*objc.Image]bool

// unread gives the user's images that it has not given before.
func (read imagesRead) unread(rt *objc.Runtime) (images []*objc.Image) {
	for _, image := range rt.Images() {
		if !image.IsSystem && !read[image] {
			images, read[image] = append(images, image), true
		}
	}
	return images
}
