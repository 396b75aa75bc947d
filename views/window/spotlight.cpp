#include "views/window/spotlight.h"

#include <QShortcut>

#include "views/theme/theme.h"

namespace lexiscope {
namespace {

std::vector<std::string> keysOf(const std::vector<Card*>& cards) {
    std::vector<std::string> keys;
    for (auto card = cards.begin(); card != cards.end(); ++card) {
        const auto earlier = std::ranges::count(cards.begin(), card, (*card)->kind(), &Card::kind);
        keys.push_back((*card)->kind().toStdString() + (earlier > 0 ? fmt::format(" {}", earlier + 1) : ""));
    }
    return keys;
}

}  // namespace

Spotlight::Spotlight(Session& session, const std::vector<std::string>& pages)
    : card_(makeCombo("Card",
                      [this](const std::string& key) {
                          first_ = key;
                          refresh();
                      })),
      beside_(makeCombo("Second card",
                        [this](const std::string& key) {
                            second_ = key;
                            refresh();
                        })),
      runs_(new RunPanel(session)) {
    for (const std::string& name : pages) pageOptions_.push_back({name, qString(capitalised(name))});
    setAccessibleName("Spotlight");
    card_->setToolTip("Page Up and Page Down go through the cards");
    runsButton_->setCheckable(true);
    runs_->setObjectName("card");
    runs_->setAttribute(Qt::WA_StyledBackground);
    runs_->layout()->setContentsMargins(8, 8, 8, 8);
    // Whatever the cards would like, the window must not grow beyond the screen.
    stage_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setLayout(makeColumn(
        {makeRow({runsButton_, pages_, {card_, 1}, {beside_, 1}, close_}), {makeRow({runs_, {stage_, 1}}, 10), 1}}, 10,
        {14, 10, 14, 14}));
    new QShortcut(Qt::Key_PageDown, this, [this] { stepBy(1); });
    new QShortcut(Qt::Key_PageUp, this, [this] { stepBy(-1); });
    connect(&watch_, &QTimer::timeout, this, &Spotlight::refresh);
    hide();
}

void Spotlight::open(Page& page, const QString& kind) {
    stage_->clear();
    page_ = &page;
    first_ = kind.toStdString();
    second_.reset();
    page.hide();
    page.setStaged(true);
    page.open(page.state());
    show();
    refresh();
    watch_.start(300);
    if (page.focusProxy() != nullptr) page.focusProxy()->setFocus();
}

bool Spotlight::single(const Card& card) {
    const std::vector<Card*> cards = PageParts(*page_).shownCards();
    const size_t index = std::ranges::find(cards, &card) - cards.begin();
    if (index == cards.size() || stage_->cards() == std::vector<std::vector<Card*>>{{cards[index]}}) return false;
    first_ = keysOf(cards)[index];
    second_ = "";
    refresh();
    return true;
}

void Spotlight::end() {
    watch_.stop();
    stage_->clear();
    if (page_) page_->setStaged(false);
    page_ = nullptr;
    hide();
}

void Spotlight::stepBy(int cards) {
    if (keys_.empty()) return;
    const auto current = std::ranges::find(keys_, card_->currentData().toString().toStdString()) - keys_.begin();
    first_ = keys_[(current + cards + std::ssize(keys_)) % std::ssize(keys_)];
    refresh();
}

void Spotlight::refresh() {
    if (!page_) return;
    const std::vector<Card*> cards = PageParts(*page_).shownCards();
    keys_ = keysOf(cards);
    const auto indexOf = [this](const std::string& key) -> size_t {
        return std::ranges::find(keys_, key) - keys_.begin();
    };
    size_t first = indexOf(first_);
    // A card with a figure is more worth showing than one with a form.
    if (first == cards.size())
        first = std::ranges::find_if(cards, [](const Card* card) { return card->figure() != nullptr; }) - cards.begin();
    if (first == cards.size()) first = 0;
    std::vector<Card*> shown;
    std::vector<Option> options;
    std::vector<Option> others{{"", "Nothing beside it"}};
    const size_t second = cards.empty() ? 0 : indexOf(second_.value_or(keys_[first] + " 2"));
    for (size_t i = 0; i < cards.size(); ++i) {
        // A long title would be cut short in the list.
        const QString name = cards[i]->accessibleName().size() <= 32 ? cards[i]->accessibleName() : cards[i]->kind();
        options.push_back({keys_[i], name});
        if (i != first) others.push_back({keys_[i], "With: " + name});
        if (i == first || i == second) shown.push_back(cards[i]);
    }
    showOptions(pages_, pageOptions_, page_->name());
    showOptions(card_, options, cards.empty() ? "" : keys_[first]);
    showOptions(beside_, others, second < cards.size() ? keys_[second] : "");
    beside_->setEnabled(cards.size() > 1);
    close_->setText(theme().presenting() ? "Stop presenting" : "Back to the page");
    close_->setAccessibleName(close_->text());
    runs_->setFixedWidth(theme().dp(230));
    runs_->setVisible(runsButton_->isChecked());
    if (runsButton_->isChecked()) runs_->showPage(*page_);
    stage_->showWithControls(*page_, shown);
}

}  // namespace lexiscope
