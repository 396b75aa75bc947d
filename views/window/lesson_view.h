#pragma once

#include "views/pages/background_action.h"
#include "views/widgets/text_figures.h"
#include "views/window/stage.h"
#include "views/window/step_panel.h"

namespace lexiscope {

/// Presents a prepared lesson: each step's notes beside its live view, with its claim and verdict below.
class LessonView : public QWidget {
    Q_OBJECT

public:
    using PageNamed = std::function<Page&(const std::string&)>;
    LessonView(Session& session, PageNamed pageNamed);

    void begin(Preparation preparation, size_t step);
    /// A step beyond either end is ignored.
    void showStep(size_t step);
    /// Closes the lesson and returns the borrowed cards to their pages.
    void end();

    /// Fills the window with the step's card of that kind, or goes back to the step.
    void toggleEnlarged(const QString& kind);

    bool isEnlarged() const { return enlarged_; }
    Page& page() const { return pageNamed_(current().view.page); }
    bool isOpen() const { return preparation_.has_value(); }
    size_t step() const { return step_; }
    const Stage& stage() const { return *stage_; }

Q_SIGNALS:
    void closeWanted();
    void saveWanted(const lexiscope::Page& page);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    const LessonStep& current() const { return preparation_->lesson().steps.at(step_); }
    void showCards(const ViewState& view, const LessonStep& step);
    void toggleWhole();
    void showLayout(bool whole);
    void addPublished();

    Session& session_;
    PageNamed pageNamed_;
    std::optional<Preparation> preparation_;
    size_t step_ = 0;
    bool enlarged_ = false;
    LinesFigure* lines_ = new LinesFigure;
    Card* sentences_ = new Card("Sentences", lines_);  ///< The text of the step's first run, which any step may show.
    Task measuring_{nullptr};
    StepPanel* panel_ = new StepPanel;
    Stage* stage_ = new Stage;
    VerdictBand* verdict_ = new VerdictBand;
    BackgroundAction* action_;
    QLabel* stepNumber_ = makeLabel({}, "muted");
    QPushButton* back_ = makeButton("Back", "", [this] { showStep(step_ - 1); });
    QPushButton* next_ = makeButton("Next", "", [this] { showStep(step_ + 1); });
    QPushButton* published_ = makeButton("Published model", "link", [this] { addPublished(); });
    QWidget* returnRow_ =
        wrapLayout(makeRow({makeButton("Back to the step", "link", [this] { toggleWhole(); }), nullptr}));
};

}  // namespace lexiscope
