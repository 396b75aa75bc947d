#include "views/window/page_parts.h"

#include <algorithm>

#include "views/widgets/card_deck.h"

namespace lexiscope {
namespace {

class Placeholder : public QWidget {
public:
    explicit Placeholder(QWidget* widget) : lent(widget) { hide(); }

    QWidget* lent;
};

/// Returns the widget that belongs at a place in a layout, or null if that holds no widget.
QWidget* widgetOf(QLayoutItem* item) {
    const auto* placeholder = dynamic_cast<Placeholder*>(item->widget());
    return placeholder != nullptr ? placeholder->lent : item->widget();
}

bool holdsCards(const QWidget& widget) {
    return std::ranges::any_of(widget.findChildren<QWidget*>(), [](QWidget* child) {
        const auto* placeholder = dynamic_cast<Placeholder*>(child);
        return dynamic_cast<Card*>(placeholder != nullptr ? placeholder->lent : child) != nullptr;
    });
}

}  // namespace

Loan::Loan(QWidget* widget) : widget_(widget), placeholder_(new Placeholder(widget)), policy_(widget->sizePolicy()) {
    delete widget->parentWidget()->layout()->replaceWidget(widget, placeholder_);
}

Loan::~Loan() {
    if (!widget_ || !placeholder_) return;
    const bool hidden = isExplicitlyHidden(widget_);
    delete placeholder_->parentWidget()->layout()->replaceWidget(placeholder_, widget_);
    delete placeholder_;
    widget_->setSizePolicy(policy_);
    widget_->setHidden(hidden);
}

PageParts::PageParts(const QWidget& page) {
    collect(page.layout());
}

void PageParts::collect(const QLayout* layout) {
    const bool isRow = qobject_cast<const QHBoxLayout*>(layout) != nullptr;
    std::optional<size_t> row;
    for (int i = 0; layout != nullptr && i < layout->count(); ++i) {
        QWidget* widget = widgetOf(layout->itemAt(i));
        if (auto* card = dynamic_cast<Card*>(widget)) {
            cards.push_back(card);
        } else if (widget == nullptr) {
            collect(layout->itemAt(i)->layout());
        } else if (const auto* deck = dynamic_cast<CardDeck*>(widget); deck != nullptr && !isExplicitlyHidden(deck)) {
            for (const QWidget* holder : deck->holders()) collect(holder->layout());
        } else if (!holdsCards(*widget)) {
            if (!row || !isRow) {
                row = controls.size();
                controls.emplace_back();
            }
            controls[*row].push_back(widget);
        } else if (!isExplicitlyHidden(widget)) {
            collect(widget->layout());
        }
    }
}

std::vector<Card*> PageParts::shownCards() const {
    std::vector<Card*> shown = cards;
    std::erase_if(shown, isExplicitlyHidden);
    return shown;
}

std::vector<QLineEdit*> PageParts::filledFields() const {
    std::vector<QLineEdit*> fields;
    for (QWidget* control : controls | std::views::join) {
        QList<QLineEdit*> own = control->findChildren<QLineEdit*>();
        if (auto* field = qobject_cast<QLineEdit*>(control)) own << field;
        for (QLineEdit* field : own) {
            bool shown = !field->text().isEmpty();
            for (const QWidget* part = field; part != control->parentWidget(); part = part->parentWidget())
                shown = shown && !isExplicitlyHidden(part);
            if (shown) fields.push_back(field);
        }
    }
    return fields;
}

}  // namespace lexiscope
