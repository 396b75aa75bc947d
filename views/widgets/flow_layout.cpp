#include "views/widgets/flow_layout.h"

#include <QWidget>
#include <vector>

namespace lexiscope {

QSize FlowLayout::minimumSize() const {
    QSize least(0, 0);
    for (int i = 0; i < count(); ++i) least = least.expandedTo(itemAt(i)->minimumSize());
    return least.grownBy(contentsMargins());
}

void FlowLayout::setGeometry(const QRect& rect) {
    QLayout::setGeometry(rect);  // NOLINT(bugprone-parent-virtual-call): QHBoxLayout would keep to one line.
    arrange(rect.translated(0, std::max(0, rect.height() - heightForWidth(rect.width())) / 2), true);
}

int FlowLayout::arrange(const QRect& rect, bool moves) const {
    struct Part {
        QLayoutItem* item;
        int width;
        int share;  ///< Of the width that its line has to spare.
    };
    const int room = rect.marginsRemoved(contentsMargins()).width();
    const int gap = std::max(0, spacing());
    std::vector<std::vector<Part>> lines(1);
    std::vector<int> widths{-gap};
    for (int i = 0; i < count(); ++i) {
        QLayoutItem* item = itemAt(i);
        if (item->spacerItem() != nullptr) lines.back().push_back({item, 0, 1});
        if (item->isEmpty()) continue;
        const bool grows = stretch(i) > 0 || item->expandingDirections().testFlag(Qt::Horizontal);
        const int width = std::min(item->sizeHint().width(), room);
        if (widths.back() + gap + width > room && widths.back() > 0) {
            lines.emplace_back();
            widths.push_back(-gap);
        }
        lines.back().push_back({item, width, grows ? 1000 * std::max(1, stretch(i)) : 0});
        widths.back() += gap + width;
    }
    int top = rect.top() + contentsMargins().top();
    for (size_t line = 0; line < lines.size(); ++line) {
        int64_t shares = 0;
        int height = 0;
        for (const Part& part : lines[line]) shares += part.share;
        for (Part& part : lines[line]) {
            if (part.share > 0) part.width += static_cast<int>(int64_t{room - widths[line]} * part.share / shares);
            if (!part.item->isEmpty())
                height = std::max(height, part.item->hasHeightForWidth() ? part.item->heightForWidth(part.width)
                                                                         : part.item->sizeHint().height());
        }
        for (int left = rect.left() + contentsMargins().left(); const Part& part : lines[line]) {
            if (moves) part.item->setGeometry({left, top, part.width, height});
            left += part.width + (part.item->isEmpty() ? 0 : gap);
        }
        top += height + (line + 1 < lines.size() ? std::min(gap, 6) : 0);
    }
    return top - rect.top() + contentsMargins().bottom();
}

}  // namespace lexiscope
