#include "views/widgets/fitting_scroll_area.h"

#include <QEvent>

namespace lexiscope {

FittingScrollArea::FittingScrollArea(QWidget* content) {
    setFocusPolicy(Qt::NoFocus);
    setWidget(content);
}

bool FittingScrollArea::viewportEvent(QEvent* event) {
    if (widget() != nullptr && (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)) {
        widget()->resize(viewport()->size().expandedTo(widget()->minimumSizeHint()));
    }
    return QScrollArea::viewportEvent(event);
}

}  // namespace lexiscope
