#pragma once

#include <QEvent>
#include <QFrame>

#include "core/base/json.h"
#include "views/plots/figure.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// One answer on a page: a title, a line on what it shows, and a figure that loads in the background and exports.
class Card : public QFrame {
public:
    /// A card without a figure holds only what is added to it, and has no Export.
    explicit Card(const QString& title, Figure* figure = nullptr, Task::Stale stale = Task::Stale::Abandon);

    /// Returns the title that the card was constructed with. Lesson files name cards by it.
    const QString& kind() const { return kind_; }
    void setTitle(const QString& title);
    void setCaption(const QString& caption) { showText(caption_, caption); }
    /// Sets the remark under the figure.
    void setNote(const QString& note, const char* role = "caption") { showText(note_, note, role); }
    /// Sets an addition to the caption that appears only in exported figures.
    void setExportNote(const QString& note) { exportNote_ = note; }
    void addAbove(QWidget* widget);
    void addBelow(QWidget* widget, int stretch = 0);
    /// Registers cards that show parts of this card's answer. They are blank while this card has no answer.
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

    void exportTo(const Path& path);
    bool showsFigure() const { return figure_ != nullptr && !figure_->isHidden(); }
    /// Returns the message that replaces the figure, if any.
    QString message() const { return message_->isHidden() ? QString() : message_->text(); }
    /// Returns the figure with its title and caption for a hand-out, cropped to about its height on screen.
    Plate plate() const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void fitTitle();
    void retry();
    void replaceFigure(const QString& message, const char* role);
    void askAndExport(const QString& suffix, const QString& description);

    QString kind_;
    Figure* figure_;
    QVBoxLayout* column_ = makeColumn({}, 6, {18, 12, 18, 14});
    QLabel* title_ = makeLabel({}, "heading");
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
    Json inputs_;
    bool answered_ = false;
    std::string missing_;  ///< The download that the last failure called for.
    std::function<void()> reload_;
};

}  // namespace lexiscope
