#pragma once

#include <QHBoxLayout>

namespace lexiscope {

/// A row that goes on in further lines where it is too narrow, so that large type clips none of its controls.
class FlowLayout : public QHBoxLayout {
public:
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    int minimumHeightForWidth(int width) const override { return heightForWidth(width); }
    QSize minimumSize() const override;
    QSize maximumSize() const override { return {QLAYOUTSIZE_MAX, QLAYOUTSIZE_MAX}; }
    void setGeometry(const QRect& rect) override;

private:
    /// Returns the height that the items take in the rectangle's width. With `moves`, it also puts them there.
    int arrange(const QRect& rect, bool moves) const;
};

}  // namespace lexiscope
