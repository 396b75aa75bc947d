#pragma once

#include <QScrollArea>

namespace lexiscope {

/// Gives its content exactly the visible size, and scrolls only when the content cannot shrink that far.
/// QScrollArea's own resizing would give content with wrapped text its preferred height, and so scroll needlessly.
class FittingScrollArea : public QScrollArea {
public:
    explicit FittingScrollArea(QWidget* content);

protected:
    bool viewportEvent(QEvent* event) override;
};

}  // namespace lexiscope
