#pragma once

#include <QEvent>
#include <QFrame>
#include <QMenu>
#include <QMouseEvent>
#include <QPointer>
#include <QShowEvent>

#include "core/base/json.h"
#include "core/store/runs.h"
#include "views/plots/figure.h"
#include "views/plots/figure_export.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// One answer on a page: a title, a line on what it shows, and a figure that loads in the background and exports.
class Card : public QFrame {
public:
    /// Sent to the window when the user asks for the card to fill it.
    struct EnlargeEvent : QEvent {
        static constexpr auto eventType = static_cast<Type>(User + 1);

        explicit EnlargeEvent(Card* wanted) : QEvent(eventType), card(wanted) {}

        QPointer<Card> card;
    };

    /// A card without a figure holds only what is added to it, and has no Export.
    explicit Card(const QString& title, Figure* figure = nullptr, Task::Stale stale = Task::Stale::Abandon);

    /// Returns the title that the card was constructed with. Lesson files name cards by it.
    const QString& kind() const { return kind_; }
    void setTitle(const QString& title);
    void setCaption(const QString& caption) { showText(caption_, caption); }
    /// Sets the remark under the figure.
    void setNote(const QString& note, const char* role = "caption");
    /// Sets an addition to the caption that is exported but not shown.
    void setExportNote(const QString& note) { exportNote_ = note; }
    /// Adds a control to the row of the title.
    void addToHeader(QWidget* widget) { header_->insertWidget(1, widget); }
    void addAbove(QWidget* widget);
    void addBelow(QWidget* widget, int stretch = 0);
    /// Registers cards that show parts of this card's answer. They say so while this card has no answer.
    void lead(std::vector<Card*> followers);

    /// Returns the shell commands that reproduce the card. A follower without any has those of its leader.
    const std::vector<std::string>& commands() const {
        return leader_ != nullptr && commands_.empty() ? leader_->commands() : commands_;
    }
    /// The commands are cleared when a message replaces the figure.
    void setCommands(std::vector<std::string> commands) { commands_ = std::move(commands); }
    const Figure* figure() const { return figure_; }

    /// Runs `work` in the background and then calls `done`, unless `inputs` are the same as last time. Meanwhile the
    /// figure shows the previous answer and can still be clicked, so only `done` may change the data that its handlers
    /// read.
    template <typename Work, typename Done>
    void load(const Json& inputs, Work work, Done done) {
        if (std::exchange(inputs_, inputs) == inputs) return;
        reload_ = [this, work = std::move(work), done = std::move(done)] {
            task_.start(work, [this, done](auto result) {
                answered_ = true;
                showFigure();
                done(std::move(result));
            });
        };
        answered_ = false;
        message_->clear();  // the message was about earlier inputs
        reload_();
    }
    bool hasLoaded(const Json& inputs) const { return inputs_ == inputs; }
    /// Returns whether the answer to these inputs has arrived and is being shown.
    bool hasAnswered(const Json& inputs) const { return answered_ && inputs_ == inputs; }
    void showFigure();
    /// Shows text in place of the figure, and drops any answer still on its way.
    void showMessage(const QString& message, const char* role = "muted");

    /// Writes the figure alone, or its data, as the file's suffix says. It returns when the file is written.
    void exportTo(const Path& path, const FigureShape& shape = figureShapes.front());
    /// Returns the title, caption and caveats, as the text that goes with an exported figure.
    QString exportedCaption() const;
    /// Asks the window to fill itself with this card, or to go back.
    void enlarge();
    /// Opens a list that explains the technical terms on the card.
    void explainTerms();
    /// How wide the card is beside others on a lesson's stage. It is 2 unless set.
    int breadth = 2;
    bool showsFigure() const { return figure_ != nullptr && !figure_->isHidden(); }
    /// Returns the message that replaces the figure, if any.
    QString message() const { return message_->isHidden() ? QString() : message_->text(); }
    /// Returns the figure with its title and caption for a hand-out, cropped to about its height on screen.
    Plate plate() const;

protected:
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    QMenu* makeExportMenu();
    void retry();
    /// Says why a follower has nothing to show.
    void explainLeader();
    void replaceFigure(const QString& message, const char* role);
    void askAndExportData(const QString& suffix, const QString& description);
    /// Shows how an export went, in place of the button's name for a moment, or as an error.
    void reportExport(const QString& outcome);

    QString kind_;
    Figure* figure_;
    QVBoxLayout* column_ = makeColumn({}, 6, {16, 10, 16, 12});
    QHBoxLayout* header_ = nullptr;
    QLabel* title_ = makeLabel({}, "heading", Wrap::Yes);
    QLabel* caption_ = makeLabel({}, "caption", Wrap::Yes);
    QLabel* message_ = makeLabel({}, "muted", Wrap::Yes);
    QLabel* note_ = makeLabel({}, "caption", Wrap::Yes);
    QPushButton* export_ = makeButton("Export", "link");
    QPushButton* retry_ = makeButton("Try again", "link", [this] { retry(); });
    std::vector<Card*> followers_;
    const Card* leader_ = nullptr;
    std::vector<std::string> commands_;
    QString exportNote_;
    Task task_;
    Task exporting_{nullptr, Task::Stale::Finish};
    Json inputs_;
    bool answered_ = false;
    std::string missing_;  ///< The download that the last failure called for.
    std::function<void()> reload_;
};

}  // namespace lexiscope
