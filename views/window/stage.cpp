#include "views/window/stage.h"

#include "views/widgets/fitting_scroll_area.h"
#include "views/widgets/token_strip.h"

namespace lexiscope {
namespace {

/// Unlike isHidden(), this is false of a widget that has merely not been shown yet.
bool isExplicitlyHidden(const QWidget* widget) {
    return widget->isHidden() && widget->testAttribute(Qt::WA_WState_ExplicitShowHide);
}

struct PageParts {
    std::vector<Card*> cards;
    std::vector<QLineEdit*> fields;

    /// Collects cards and non-empty fields in reading order. A hidden card counts, since its answer may yet show it.
    void collect(const QLayout* layout) {
        for (int i = 0; layout != nullptr && i < layout->count(); ++i) {
            QWidget* widget = layout->itemAt(i)->widget();
            auto* field = qobject_cast<QLineEdit*>(widget);
            if (auto* card = dynamic_cast<Card*>(widget)) {
                cards.push_back(card);
            } else if (widget == nullptr || !isExplicitlyHidden(widget)) {
                if (field != nullptr && !field->text().isEmpty()) fields.push_back(field);
                collect(widget == nullptr ? layout->itemAt(i)->layout() : widget->layout());
            }
        }
    }
};

std::vector<Card*> largestCards(Page& page, std::vector<Card*> cards) {
    page.resize(1000, 620);
    page.grab();  // Qt lays out a hidden page only when drawing it
    std::erase_if(cards, isExplicitlyHidden);
    const auto area = [](const Card* card) { return card->width() * card->height(); };
    while (cards.size() > 2) cards.erase(std::ranges::min_element(cards, {}, area));
    return cards;
}

}  // namespace

Stage::Loan::Loan(QWidget* widget) : widget_(widget), policy_(widget->sizePolicy()) {
    placeholder_->hide();
    delete widget->parentWidget()->layout()->replaceWidget(widget, placeholder_);
}

Stage::Loan::~Loan() {
    if (!widget_ || !placeholder_) return;
    const bool hidden = isExplicitlyHidden(widget_);
    delete placeholder_->parentWidget()->layout()->replaceWidget(placeholder_, widget_);
    delete placeholder_;
    widget_->setSizePolicy(policy_);
    widget_->setHidden(hidden);
}

void Stage::clear() {
    if (page_) {
        page_->setStaged(false);
        page_->hide();
    }
    for (TokenStrip* strip : findChildren<TokenStrip*>()) strip->setZoom(1);
    loans_.clear();
    cards_.clear();
    fields_.clear();
    while (const std::unique_ptr<QLayoutItem> item{column_->takeAt(0)}) delete item->widget();
    page_ = nullptr;
}

void Stage::addRow(const std::vector<QWidget*>& widgets, int stretch) {
    QHBoxLayout* row = makeRow({}, 10);
    column_->addLayout(row, stretch);
    for (QWidget* widget : widgets) {
        const bool hidden = isExplicitlyHidden(widget);
        loans_.emplace_back(widget);
        row->addWidget(widget, 1);
        // The stretch factor decides a card's size, whatever its contents would like.
        if (stretch > 0) widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        widget->setHidden(hidden);
    }
}

void Stage::showCards(Page& page, const ViewState& view, const LessonStep& step) {
    const auto& titles = step.cards;
    clear();
    page_ = &page;
    page.setStaged(true);
    page.open(view);
    PageParts parts;
    parts.collect(page.layout());
    if (titles.empty()) {
        const std::vector<Card*> largest = largestCards(page, parts.cards);
        const bool stacked = largest.size() == 2 && largest[1]->mapTo(&page, QPoint()).y() >=
                                                        largest[0]->mapTo(&page, largest[0]->rect().bottomLeft()).y();
        cards_.assign(1, largest);
        if (stacked) cards_ = {{largest[0]}, {largest[1]}};
    }
    std::ranges::stable_partition(parts.cards, std::not_fn(isExplicitlyHidden));
    QStringList missing;
    for (const std::vector<std::string>& row : titles) {
        cards_.emplace_back();
        for (const std::string& title : row) {
            const auto found = std::ranges::find(parts.cards, qString(title), &Card::kind);
            if (found == parts.cards.end()) {
                missing << qString(inQuotes(title));
                continue;
            }
            cards_.back().push_back(*found);
            parts.cards.erase(found);
        }
    }
    fields_ = parts.fields;
    if (!fields_.empty()) addRow({fields_.begin(), fields_.end()}, 0);
    for (size_t i = 0; i < cards_.size(); ++i)
        addRow({cards_[i].begin(), cards_[i].end()}, i < step.shares.size() ? step.shares[i] : 1);
    // A token strip that is alone on the stage is enlarged, to be read from the back of a hall.
    for (TokenStrip* strip :
         cards_.size() == 1 && cards_[0].size() == 1 ? findChildren<TokenStrip*>() : QList<TokenStrip*>())
        strip->setZoom(1.25);
    if (!missing.empty())
        column_->addWidget(makeLabel("This view has no card " + missing.join(" or ") + '.', "error", Wrap::Yes));
}

void Stage::showWhole(Page& page) {
    clear();
    page_ = &page;
    loans_.emplace_back(&page);
    column_->addWidget(new FittingScrollArea(wrapLayout(makeRow({&page}))));
    page.show();
}

QStringList Stage::texts() const {
    QStringList typed;
    for (const QLineEdit* field : fields_) typed << field->text();
    return typed;
}

}  // namespace lexiscope
