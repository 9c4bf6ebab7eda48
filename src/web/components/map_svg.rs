//! Renders a [`MapModel`] as SVG, either static or with pan and zoom.

use leptos::prelude::*;
use web_sys::PointerEvent;

use super::controls::render_button;
use crate::adventure::FloorRect;
use crate::id::PlaceId;
use crate::presentation::map_model::{
    COLUMN_WIDTH, GRID_SQUARE_SIZE, MapEdge, MapModel, MapRect, MapRoom, Point, ROW_HEIGHT, find_largest_rectangle,
};

const NODE_WIDTH: i32 = 100;
const NODE_HEIGHT: i32 = 46;
/// A pointer that has moved at least this far is dragging, so its click is ignored.
const DRAG_THRESHOLD_PIXELS: f64 = 8.0;

/// The map coordinates at the center of the frame, and the zoom factor.
#[derive(Clone, Copy, PartialEq)]
struct Camera {
    x: f64,
    y: f64,
    scale: f64,
}

#[derive(Clone, Copy)]
struct Pointer {
    id: i32,
    x: f64,
    y: f64,
}

#[derive(Clone, Copy)]
pub struct MapView {
    pub model: Memo<MapModel>,
    pub description: Signal<String>,
    pub on_place_click: Callback<PlaceId>,
}

impl MapView {
    /// A static map centered on the hero.
    pub fn render_minimap(self) -> AnyView {
        let camera = Signal::derive(move || Camera::from_center(self.model.read().here, 0.86));
        view! { <div class="map">{self.render_svg(camera, StoredValue::new(0.0))}</div> }.into_any()
    }

    /// Initially fits the whole map, or centers on the hero if that would need a scale below `min_scale`.
    pub fn render_interactive_map(self, min_scale: f64) -> AnyView {
        let frame = NodeRef::<leptos::html::Div>::new();
        let (user_camera, drag_distance) = (RwSignal::new(None), StoredValue::new(0.0));
        // A frame has no size until it has been laid out.
        let layout_done = Trigger::new();
        request_animation_frame(move || layout_done.notify());
        let camera = Signal::derive(move || {
            layout_done.track();
            let size = frame.get().map_or((0, 0), |frame| (frame.client_width(), frame.client_height()));
            user_camera.get().unwrap_or_else(|| Camera::fit_to_frame(&self.model.read(), size, min_scale))
        });
        let pointers = StoredValue::new(Vec::<Pointer>::new());
        let zoom_by = move |factor: f64| {
            let camera = camera.get_untracked();
            user_camera.set(Some(Camera { scale: (camera.scale * factor).clamp(min_scale.min(0.2), 2.5), ..camera }));
        };
        let handle_pointer_down = move |event: PointerEvent| {
            drag_distance.set_value(0.0);
            pointers.write_value().push(Pointer::from_event(&event));
        };
        let handle_pointer_up =
            move |event: PointerEvent| pointers.write_value().retain(|pointer| pointer.id != event.pointer_id());
        let handle_pointer_move = move |event: PointerEvent| {
            let mut pointers = pointers.write_value();
            let current = Pointer::from_event(&event);
            let Some(index) = pointers.iter().position(|pointer| pointer.id == current.id) else { return };
            let previous = std::mem::replace(&mut pointers[index], current);
            let (delta_x, delta_y) = (current.x - previous.x, current.y - previous.y);
            *drag_distance.write_value() += delta_x.abs() + delta_y.abs();
            // Each pointer contributes an equal fraction of the pan.
            let Camera { x, y, scale } = camera.get_untracked();
            let divisor = pointers.len() as f64 * scale;
            user_camera.set(Some(Camera { x: x - delta_x / divisor, y: y - delta_y / divisor, scale }));
            if let Some(other) = pointers.iter().find(|pointer| pointer.id != current.id) {
                zoom_by(current.measure_distance(*other) / previous.measure_distance(*other));
            }
        };
        let handle_wheel = move |event: web_sys::WheelEvent| {
            event.prevent_default();
            zoom_by(if event.delta_y() < 0.0 { 1.1 } else { 1.0 / 1.1 });
        };
        view! {
            <div
                class="map whole"
                node_ref=frame
                on:pointerdown=handle_pointer_down
                on:pointermove=handle_pointer_move
                on:pointerup=handle_pointer_up
                on:pointerleave=handle_pointer_up
                on:pointercancel=handle_pointer_up
                on:wheel=handle_wheel
            >
                {self.render_svg(camera, drag_distance)}
            </div>
                <div class="zoom">
                    {render_button("square", "plus", "Zoom in", move || zoom_by(1.3))}
                    {render_button("square", "minus", "Zoom out", move || zoom_by(1.0 / 1.3))}
                    {render_button("square", "here", "Recentre", move || user_camera.set(None))}
                </div>
        }
        .into_any()
    }

    fn render_svg(self, camera: Signal<Camera>, drag_distance: StoredValue<f64>) -> AnyView {
        let render_contents = move || {
            let model = self.model.read();
            let rooms = model.rooms.iter().map(|room| {
                let (key, Point { x, y }) = (room.key.clone(), room.centre);
                let handle_click = move |_| {
                    if drag_distance.get_value() < DRAG_THRESHOLD_PIXELS {
                        self.on_place_click.run(key.clone());
                    }
                };
                view! {
                    <g class="room" class:here=room.is_here transform=format!("translate({x} {y})") on:click=handle_click>
                        {render_room_node(room)}
                    </g>
                }
            });
            (model.ways.iter().map(render_edge).collect::<Vec<_>>(), rooms.collect::<Vec<_>>())
        };
        let transform = move || {
            let Camera { x, y, scale } = camera.get();
            format!("scale({}%) translate({}px, {}px)", (scale * 100.0) as i32, -x as i32, -y as i32)
        };
        view! {
            <svg role="img" aria-label=self.description>
                <svg x="50%" y="50%">
                    <g style:transform=transform>{render_contents}</g>
                </svg>
            </svg>
        }
        .into_any()
    }
}

impl Pointer {
    fn from_event(event: &PointerEvent) -> Pointer {
        Pointer { id: event.pointer_id(), x: event.client_x().into(), y: event.client_y().into() }
    }

    /// At least 1, so that it can be a divisor.
    fn measure_distance(self, other: Pointer) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt().max(1.0)
    }
}

impl Camera {
    fn from_center(Point { x, y }: Point, scale: f64) -> Camera {
        Camera { x: x.into(), y: y.into(), scale }
    }

    fn fit_to_frame(model: &MapModel, (width, height): (i32, i32), min_scale: f64) -> Camera {
        let [Point { x: left, y: top }, Point { x: right, y: bottom }] = model.compute_bounds();
        let get_fit_scale = |frame_size: i32, span: i32| f64::from(frame_size) / f64::from(span.max(1));
        match get_fit_scale(width, right - left).min(get_fit_scale(height, bottom - top)) {
            scale if scale < min_scale => Camera::from_center(model.here, 0.85),
            scale => Camera::from_center(Point { x: (left + right) / 2, y: (top + bottom) / 2 }, scale.min(1.2)),
        }
    }
}

/// An edge between non-adjacent places is curved, to avoid the nodes between them.
fn render_edge(edge: &MapEdge) -> AnyView {
    let [from, to] = edge.ends;
    let (Point { x: x1, y: y1 }, Point { x: x2, y: y2 }) = (from.min(to), from.max(to));
    let is_far = edge.plan.is_none() && ((x2 - x1).abs() > COLUMN_WIDTH || (y2 - y1).abs() > ROW_HEIGHT);
    let (bend_x, bend_y) = if is_far { ((y2 - y1) * 2 / 3, (x1 - x2) / 3) } else { (0, 0) };
    let format_curve = || format!("M{x1} {y1}Q{} {} {x2} {y2}", (x1 + x2) / 2 + bend_x, (y1 + y2) / 2 + bend_y);
    let path = edge.plan.as_ref().map_or_else(format_curve, |plan| format_floor_plan_svg_path(plan, Point::default()));
    view! {
        <path
            class:floor=edge.plan.is_some()
            class:barred=edge.is_locked
            class:secret=edge.is_hidden
            class:far=is_far
            d=path
        />
    }
    .into_any()
}

fn format_floor_plan_svg_path(plan: &[FloorRect], origin: Point) -> String {
    let squares = plan.iter().copied().map(MapRect::from);
    squares
        .map(|MapRect { x, y, width, height }| {
            format!("M{} {}h{width}v{height}h{}z", x - origin.x, y - origin.y, -width)
        })
        .collect()
}

fn render_room_node(room: &MapRoom) -> AnyView {
    let MapRect { width, height, .. } = find_largest_rectangle(&room.plan).into();
    let label_width = if room.plan.is_empty() { NODE_WIDTH } else { width };
    let render_label_line = |line: &str, y_offset: i32| {
        let text_length = (line.chars().count() as i32 * 6 > label_width).then_some(label_width - 8);
        view! {
            <text y=y_offset textLength=text_length lengthAdjust="spacingAndGlyphs">
                {line.to_string()}
            </text>
        }
    };
    let name = &room.label;
    let spaces = name.match_indices(' ').map(|(offset, _)| offset);
    let break_offset =
        spaces.min_by_key(|offset| offset.abs_diff(name.len() / 2)).filter(|_| name.len() as i32 * 7 > label_width);
    let label = break_offset.map_or_else(
        || vec![render_label_line(name, 4)],
        |offset| vec![render_label_line(&name[..offset], -3), render_label_line(&name[offset + 1..], 11)],
    );
    if !room.is_known {
        return view! {
            <circle r="15" />
            {render_label_line("?", 4)}
            {render_label_line(name, 29)}
        }
        .into_any();
    }
    if room.plan.is_empty() {
        return view! {
            <rect x=-NODE_WIDTH / 2 y=-NODE_HEIGHT / 2 width=NODE_WIDTH height=NODE_HEIGHT rx="9" />
            {label}
        }
        .into_any();
    }
    if width.min(height) <= GRID_SQUARE_SIZE {
        return view! { <path class="floor" d=format_floor_plan_svg_path(&room.plan, room.centre) /> }.into_any();
    }
    let other_rects: Vec<FloorRect> =
        room.plan.iter().copied().filter(|square| *square != find_largest_rectangle(&room.plan)).collect();
    let corner_radius = if room.is_round { width / 2 } else { 2 };
    view! {
                <path class="floor" d=format_floor_plan_svg_path(&other_rects, room.centre) />
                <rect x=-width / 2 y=-height / 2 width=width height=height rx=corner_radius />
                {label}
    }
    .into_any()
}
